// The yardstick: node peer.mjs load|save FILE. Prints the seconds spent in process.
import { FileReader, FileSaver } from "terraria-world-file";
import { fileLoader } from "terraria-world-file/node";

const [task, path] = process.argv.slice(2);
const start = performance.now();
const world = (await new FileReader().loadFile(fileLoader, path)).parse();
if (task === "save") new FileSaver().save(world);
console.log((performance.now() - start) / 1000);
