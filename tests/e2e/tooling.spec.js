// The GitHub workflow, the build scripts and the documented install command.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { projectRoot } from "../../scripts/shell";
import { expect, test } from "./support";

const readProjectFile = (path) => readFileSync(join(projectRoot, path), "utf8");

test("the Pages deployment waits for lint and tests", () => {
  const { jobs } = parse(readProjectFile(".github/workflows/pages.yml"));
  const commands = jobs[jobs.deploy.needs].steps.map((step) => step.run);
  expect(commands).toEqual(expect.arrayContaining(["npm run lint", "npm test"]));
});

test("npm tools start without the shims in node_modules/.bin", () => {
  const script = `
    import { runPackageBinary } from "./scripts/shell.ts";
    await runPackageBinary("prettier", "prettier", ["--version"]);
    await runPackageBinary("typescript", "tsc", ["--version"]);`;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "--eval", script], {
    cwd: projectRoot,
    env: { ...process.env, PATH: "" },
    encoding: "utf8",
  });
  expect(stdout).toMatch(/^[\d.]+\s+Version [\d.]+\s+$/);
});

test("the documented git install works under npm 12's default of allow-git=none", () => {
  const [repository, project] = ["repository", "project"].map((name) =>
    test.info().outputPath(name),
  );
  for (const directory of [repository, project]) mkdirSync(directory, { recursive: true });
  writeFileSync(join(repository, "package.json"), '{"name":"npivgae","version":"0.0.0"}');
  writeFileSync(join(project, "package.json"), "{}");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "--message", "test"]]) {
    expect(spawnSync("git", args, { cwd: repository }).status).toBe(0);
  }
  const [, command] = /`(npm install [^`]*git\+URL)`/.exec(readProjectFile("docs/install.md"));
  const { stderr } = spawnSync(command.replace("URL", pathToFileURL(repository).href), {
    cwd: project,
    shell: true,
    env: { ...process.env, npm_config_allow_git: "none", npm_config_audit: "false" },
    encoding: "utf8",
  });
  expect(existsSync(join(project, "node_modules/npivgae/package.json")), stderr).toBe(true);
});
