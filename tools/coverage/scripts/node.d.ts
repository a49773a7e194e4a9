// The little of Node that preload.js uses, so that checking its types needs no package.
declare const __dirname: string;
declare module "fs" {
  function unlinkSync(path: string): void;
  function writeFileSync(path: string, text: string): void;
}
declare module "net" {
  class Server {
    listen(...options: unknown[]): Server;
  }
}
declare module "process" {
  const pid: number;
  function kill(pid: number, signal: string): void;
  function listenerCount(event: string): number;
  function on(event: string, listener: () => void): void;
  function prependOnceListener(event: string, listener: () => void): void;
}
declare module "v8" {
  function takeCoverage(): void;
}
declare module "worker_threads" {
  const isMainThread: boolean;
}
