const SIZE_PX = 48;
/** The right half of an airliner that points north, from the nose to the tail. */
const HALF = [
  [0, -21],
  [2.5, -17],
  [2.5, -6],
  [20, 5],
  [20, 8],
  [2.5, 3],
  [2, 14],
  [8, 19],
  [8, 21],
  [0, 19],
];

export function planeImage(colour: string): ImageData {
  const pen = new OffscreenCanvas(SIZE_PX, SIZE_PX).getContext('2d')!;
  pen.translate(SIZE_PX / 2, SIZE_PX / 2);
  for (const [x, y] of HALF) pen.lineTo(x, y);
  for (const [x, y] of HALF.toReversed()) pen.lineTo(-x, y);
  Object.assign(pen, { fillStyle: colour, strokeStyle: '#060b12', lineWidth: 3, lineJoin: 'round' });
  pen.stroke();
  pen.fill();
  return pen.getImageData(0, 0, SIZE_PX, SIZE_PX);
}
