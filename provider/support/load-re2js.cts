// CommonJS, because `require` is the one way to load a module on demand and synchronously that the bundler follows.
// eslint-disable-next-line @typescript-eslint/no-require-imports
export = () => require('re2js') as typeof import('re2js');
