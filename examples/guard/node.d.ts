// The little of Node that the adapter uses, so that checking its types needs no package.
declare const process: { stdin: unknown };
declare module "readline" {
  function createInterface(options: { input: unknown }): {
    on(event: "line", listener: (line: string) => void): void;
  };
}
