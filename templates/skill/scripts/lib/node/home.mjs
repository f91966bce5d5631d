// Where a skill keeps things: FORGE_HOME, and never its own folder.
import { accessSync, constants, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Fault } from "../core/fault.mjs";

/** @param {...string} parts */
export function inHome(...parts) {
  const { FORGE_HOME, APPDATA, XDG_CONFIG_HOME } = process.env;
  /** @type {Record<string, string | undefined>} */
  const special = { win32: APPDATA, darwin: join(homedir(), "Library", "Application Support") };
  const config = special[process.platform] ?? (XDG_CONFIG_HOME || join(homedir(), ".config"));
  return join(FORGE_HOME || join(config, "forge"), ...parts);
}

/** The stand-in for a FORGE_HOME that cannot be written, as in an agent's sandbox. */
export function spareHome() {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `forge-${user ?? "state"}`);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  const isShared = user !== undefined && found && (found.uid !== user || (found.mode & 0o077) !== 0);
  if (isShared) throw new Fault("local_error", `${folder} is not private to this user. Remove it, or set TMPDIR.`);
  return folder;
}

/**
 * A path for what one run leaves for the next, and what can be made again.
 * @param {string} folder
 * @param {...string} parts
 */
export function inState(folder, ...parts) {
  try {
    mkdirSync(inHome(folder), { recursive: true, mode: 0o700 });
    accessSync(inHome(folder), constants.W_OK);
    return inHome(folder, ...parts);
  } catch {
    return join(spareHome(), folder, ...parts);
  }
}

/**
 * Replaces a private file in one step, so that another run never reads half of it.
 * @param {string} path
 * @param {any} value
 */
export function savePrivately(path, value) {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const scratch = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(scratch, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
    renameSync(scratch, path);
  } catch (error) {
    rmSync(scratch, { force: true });
    throw error;
  }
}
