// Runs the real extractor against recorded responses. It needs no network.
import { readingCases } from "./cases.mjs";

await readingCases("search");
