// Starts `ruledsl lsp`, which does all the work but the colouring.
const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("ruledsl").get("path");
  try {
    await promisify(execFile)(command, ["--version"]);
  } catch {
    // The client's own report of this is three boxes of jargon.
    const message = `The program "${command}" could not be started. Install ruledsl, or say where it is.`;
    vscode.window.showErrorMessage(message, "Say where it is").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "ruledsl.path");
    });
    return;
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "ruledsl" }));
  client = new LanguageClient("ruledsl", "ruledsl", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

exports.activate = (context) => {
  let started = start();
  const restart = (change) => {
    if (change.affectsConfiguration("ruledsl.path")) started = started.then(stop, stop).then(start);
  };
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(restart));
};

exports.deactivate = stop;
