#!/usr/bin/env node
// Runs the program of this file's name in the platform's package, with the same arguments, streams and exit status.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { basename } = require("node:path");

/** cukeproof's status for a job that could not be done. Node's own, 1, would say that tests failed. */
const UNABLE = 2;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(UNABLE);
}

/** @returns {string} */
function findProgram() {
  const name = `@cukeproof/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/${basename(__filename, ".js")}${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `${name}, which holds the program, is not installed. Install it beside cukeproof, without --omit=optional. ` +
        "Where there is no such package, as on Alpine, build cukeproof with `cargo install`.",
    );
  }
}

const program = findProgram();
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

// A job that is cancelled must not leave the program running.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot run ${program}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
