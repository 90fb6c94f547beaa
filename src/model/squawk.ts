/** Four octal digits. Some decoders drop the leading zeros. */
export const SQUAWK = /^[0-7]{1,4}$/;
