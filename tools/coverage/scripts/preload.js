// @ts-check
// Loaded through NODE_OPTIONS. Node writes its counts only when it exits, so this has a server write
// them on SIGTERM too, and leaves a file behind if the process ends without them.
"use strict";

const fs = require("fs");
const net = require("net");
const process = require("process");

const marker = `${__dirname}/node/${process.pid}-${Date.now()}.started`;
const { unlinkSync } = fs;

function removeMarker() {
  try {
    unlinkSync(marker);
  } catch (error) {
    // It is gone, or the process has given up its rights.
  }
}

function terminate() {
  require("v8").takeCoverage();
  removeMarker();
  if (process.listenerCount("SIGTERM") === 0) process.kill(process.pid, "SIGTERM");
}

// A listener only runs once the event loop turns, so it would keep a busy script from being stopped.
function saveWhenServerIsStopped() {
  const { listen } = net.Server.prototype;
  let isWatching = false;
  net.Server.prototype.listen = function (/** @type {unknown[]} */ ...options) {
    if (!isWatching) process.prependOnceListener("SIGTERM", terminate);
    isWatching = true;
    return listen.apply(this, options);
  };
}

if (require("worker_threads").isMainThread) {
  try {
    fs.writeFileSync(marker, "");
    process.on("exit", removeMarker);
    saveWhenServerIsStopped();
  } catch (error) {
    // Without access to that folder there will be no counts, and the program must still run.
  }
}
