// graphql-js reads this as it loads. In any other mode, each test of a type also looks for a second copy of the library.
process.env.NODE_ENV ??= 'production';

// The embedded store runs half as many queries at once as this. libuv reads it at its first use, which has already
// happened if a module was preloaded.
const hasPreload = /(^| )(--import|--require|-r|--(experimental-)?loader)\b/.test(
  [...process.execArgv, process.env.NODE_OPTIONS].join(' '),
);
if (!hasPreload) process.env.UV_THREADPOOL_SIZE ??= '8';
