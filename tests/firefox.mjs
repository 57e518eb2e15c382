// Firefox for the tests, since Playwright drives only its own build of it: node firefox.mjs PROGRAM
// Each line in is {open: address} or {evaluate: expression}. Each line out is {value} or {error}.
import { createInterface } from "node:readline";
import puppeteer from "puppeteer-core";

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.argv[2] });
const page = await browser.newPage();
for await (const line of createInterface({ input: process.stdin })) {
  const { open, evaluate } = JSON.parse(line);
  try {
    const value = open ? (await page.goto(open)) && null : await page.evaluate(evaluate);
    console.log(JSON.stringify({ value: value ?? null }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await browser.close();
