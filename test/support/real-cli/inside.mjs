// Runs inside the namespace: opens the model's port, hands it to the test's process, and runs the command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";

const [port, file, ...args] = process.argv.slice(2);
if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("This network has more than loopback.");

const listener = createServer().listen(Number(port), "127.0.0.1");
await once(listener, "listening");
process.send("listening", listener);
await once(process, "message");
listener.close();

const child = spawn(file, args, { stdio: "inherit" });
// The channel closes when the test's process ends, however it does.
process.on("disconnect", () => child.kill());
process.on("SIGTERM", () => child.kill());
const [code] = await once(child, "exit");
process.exit(code ?? 1);
