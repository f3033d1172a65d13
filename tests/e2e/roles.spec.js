import { expect, test } from "./support";

const EDGES = "from,to\na,b\nb,c\nc,d\nd,a\na,c\n";
const NODES = 'id,town,amount,class\na,P,"1,200",x\nb,Q,250000.01,x\nc,P,1.10,y\nd,Q,7,y\n';

test("the role menus stay after a role is rejected, and another role is accepted", async ({
  app,
  page,
}) => {
  await app.openHash("pace=full");
  await app.dropFiles(["nodes.csv", NODES], ["edges.csv", EDGES]);
  await app.expectText("nodes", 4);
  await app.clickButton("Columns and roles…");
  await app.getField("Role of town").selectOption("feature");
  await expect(page.getByRole("alert")).toContainText("is not all numbers");
  await expect(app.getField("Role of town")).toHaveValue("feature");
  await expect(app.getField("Role of class")).toHaveValue("label");
  await expect(app.getField("Role of to")).toHaveValue("target");

  await app.getField("Role of town").selectOption("unused");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await app.expectText("features", 1);
});

test("the node table shows and sorts the user's own numbers", async ({ app, page }) => {
  await app.openHash("pace=full&view=explore");
  await app.dropFiles(["nodes.csv", NODES], ["edges.csv", EDGES]);
  await app.clickButton("amount");
  await expect(page.getByRole("table", { name: "Nodes" }).locator("td:last-child")).toHaveText([
    "1.10",
    "7",
    "1,200",
    "250000.01",
  ]);
});

test("a dropped result table is skipped until it is read as nodes", async ({ app, page }) => {
  await app.openHash("pace=full");
  const embeddings = "node,z0,z1\na,0.1,0.2\nb,0.3,0.4\nc,0.5,0.6\nd,0.7,0.8\n";
  await app.dropFiles(
    ["nodes.csv", NODES],
    ["edges.csv", EDGES],
    ["embeddings (1).csv", embeddings],
  );
  await app.expectText("nodes", 4);
  await app.expectText("features", 3);
  await app.clickButton("Columns and roles…");
  const preview = page.getByRole("region", { name: "embeddings (1).csv" });
  await preview.getByLabel("Read as").selectOption("nodes");
  await app.expectText("features", 5);
});

test("a new node's feature is parsed like the user's column", async ({ app, page }) => {
  await app.openHash("pace=full&view=explore&model=gae&steps=5");
  await app.dropFiles(["nodes.csv", NODES], ["edges.csv", EDGES]);
  await app.expectText("nodes", 4);
  await app.expectText("step", 5);
  await app.clickButton("What if there were a new node?");
  await app.getField("Feature").fill("amount");
  await app.submitField("Its value", "many");
  await expect(page.getByRole("alert")).toHaveText('"many" is not a number.');
  await app.submitField("Its value", "1,200");
  await expect(page.getByRole("button", { name: "Remove amount: 1200" })).toBeVisible();
});
