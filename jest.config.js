const swc = {
  jsc: {
    target: 'esnext',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, useDefineForClassFields: false },
  },
  module: { type: 'commonjs' },
};

function project(displayName, options) {
  return {
    displayName,
    roots: ['<rootDir>/test'],
    transform: { '\\.[jt]s$': ['@swc/jest', swc] },
    // Tests run as CommonJS, and these packages ship as ES modules only.
    transformIgnorePatterns: ['/node_modules/(?!(commander|content-disposition|fast-check|jose|p-limit|yocto-queue)/)'],
    moduleNameMapper: {
      // What benchmarks share with tests imports the build. Two copies of a class would not know each other.
      '^\\.\\./\\.\\./dist/(src/.*)\\.js$': '<rootDir>/$1',
      '^(\\.{1,2}/.*)\\.js$': '$1',
    },
    ...options,
  };
}

const local = project('local', { testPathIgnorePatterns: ['/test/api/', '/test/cluster/'] });
const api = project('api', {
  testMatch: ['<rootDir>/test/api/**/*.test.js'],
  globalSetup: '<rootDir>/test/support/api-setup.js',
  globalTeardown: '<rootDir>/test/support/api-teardown.js',
});
const cluster = project('cluster', { testMatch: ['<rootDir>/test/cluster/*.test.js'] });
const replicas = project('replicas', { testMatch: ['<rootDir>/test/cluster/replicas/*.test.js'] });
const faults = project('faults', { testMatch: ['<rootDir>/test/cluster/faults/*.test.js'] });

export default {
  projects: process.env.TEST_CLUSTER ? [api, cluster, faults, replicas] : [local, api],
  globalSetup: '<rootDir>/test/support/scratch-setup.js',
  testTimeout: 240_000,
};
