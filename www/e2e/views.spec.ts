import { example, expect, test } from "./harness";

test("budgets: room by size, evictions and unready pods", async ({ playground, page }) => {
  const { pictures } = playground;
  await playground.open("example=quiet-night");
  await expect(pictures).toContainText(/7 must stay 1 may go 0 not ready/);
  await expect(page.getByRole("listitem", { name: /: blocks$/ })).toHaveText(["2", "3", "4"]);
  await expect(page.getByRole("listitem", { name: "12 pods: room for 2" })).toBeVisible();

  await playground.button("search-#1 must stay").click();
  await expect(pictures).toContainText(/0 may go 0 not ready 1 evicted.*201: the eviction of search-#1 is granted/);
  await playground.button("search-#2 must stay").click();
  await expect(pictures).toContainText("429: the eviction of search-#2 is refused");
  await playground.button("Bring them back").click();
  await expect(pictures).toContainText("Room for 1");

  await page.getByRole("radio", { name: "make it unready" }).check();
  await playground.button("search-#3").click();
  await playground.button("search-#4").click();
  await expect(pictures).toContainText(/No room.*6 must stay 0 may go 2 not ready/);
});

test("budgets: room is not shown as usable where two overlap", async ({ playground }) => {
  await playground.open("example=overlapping-budgets");
  await playground.tab("Budgets");
  await expect(playground.pictures.getByRole("article").first()).toContainText(/Evictions fail.*500: the eviction/);
});

test("spreads: the slider fills subsets, and each has its diff", async ({ playground, page }) => {
  const bins = page.locator(".bin");
  await playground.open("example=empty-zone");
  await expect(bins).toContainText(["2 pods", "1 pod", "Empty"]);
  await page.getByRole("slider").fill("9");
  await expect(bins).toContainText(["4 pods", "3 pods", "2 pods"]);

  await playground.open("example=overflowing-spread");
  await expect(bins).toContainText(["4 pods", "6 pods", "In no subset 2 pods"]);
  await playground.button(/^16:/).click();
  await expect(playground.pictures).toContainText("6 pods in no subset");
  await playground.button(/^spot/).click();
  await expect(playground.pictures).toContainText(/\+ +terminationGracePeriodSeconds: 20/);
});

test("drain: it opens where it is stuck, and can be stepped through", async ({ playground, page }) => {
  const { pictures } = playground;
  await playground.open("example=snapshot");
  await expect(pictures).toContainText(/2 pods in shop cannot leave 2 nodes.*repair or delete api-6c5b8d7f4-q8z5x/);
  await expect(pictures).toContainText(/Step 3 of 6.*4hn6v blocked/);
  await playground.button("Previous step").click();
  await expect(pictures).toContainText(/Step 2 of 6.*1 evicted 1 waiting 0 blocked/);
  await page.getByRole("combobox", { name: "Drain" }).selectOption("node-c");
  await expect(pictures).toContainText(/The drain ends.*2 evicted.*Deployment shop\/web 3 of 4/);
});

test("rollout: waves, a bad release, a hold and a stall", async ({ playground, page }) => {
  const { pictures } = playground;
  await playground.open();
  await playground.tab("Rollout");
  await expect(pictures).toContainText(/Completes.*Wave 1 of 4.*3 old 1 new 3 ready/);
  await playground.button("Next wave").click();
  await expect(pictures).toContainText(/Wave 2 of 4.*2 old 2 new/);
  await page.getByRole("checkbox").check();
  await expect(pictures).toContainText(/Gets stuck.*3 old 1 new/);

  await playground.open("example=forgotten-partition");
  await expect(pictures).toContainText(/Held on purpose.*2 old 3 new 5 ready.*New ordinals: 2, 3, 4/);
  await playground.open("example=stalled-recreate");
  await expect(pictures).toContainText(/Gets stuck.*ledger has no room/);
});

test("rollout: a change can be started from a workload, after what the pane holds", async ({ playground }) => {
  await playground.open("example=empty-zone");
  await playground.tab("Change");
  await playground.paste("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: flags}");
  await playground.tab("Rollout");
  await playground.button("Start from this one").click();
  await expect(playground.pictures).toContainText("It replaces 3 of 3 pods");
  await expect(playground.editor).toContainText("restartedAt");
});

test("rollout: control plane machines go index by index", async ({ playground, page }) => {
  await playground.open("example=two-zone-control-plane");
  await expect(page.locator(".bin")).toContainText([/Index 0Old.*New, not ready/, "Index 1Old", "Index 2Old"]);
  await playground.button("Wave 4").click();
  await expect(page.locator(".bin")).toContainText(["New, ready", "New, ready", "New, readyeurope-west1-d"]);
});

test("history: an undo shows its diff, and the pod to delete by hand", async ({ playground, page }) => {
  const { pictures } = playground;
  await playground.open("example=stuck-rollback");
  await expect(pictures).toContainText(/Revision 4 is restored as revision 6.*\+ +image: shop\/db:16.1/s);
  await expect(pictures).toContainText("Delete by hand: db-2");
  await expect(pictures).toContainText("2 of 3 pods are ready");
  await page.getByRole("radio", { name: "Revision 5" }).check();
  await expect(pictures).toContainText("There is nothing to undo");
});

test("admission: creates and updates under settings, and the policy to copy", async ({ playground, page }) => {
  const { pictures } = playground;
  await playground.open();
  await playground.tab("Admission");
  await expect(pictures).toContainText(/Allowed, with 1 warning.*budget-blocks-eviction/);
  await playground.button("Edit the settings").click();
  await playground.paste("denyAcrossObjects: true");
  await expect(pictures).toContainText("Denied with 403");
  await playground.button("Copy").click();
  await expect(playground.button("Copied")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/kind: ClusterAdmissionPolicy.*settings: {"denyAcrossObjects":true}/s);

  await page.getByRole("radio", { name: "an update" }).check();
  await expect(page.locator(".pill")).toHaveText("Allowed");
  await playground.tab("Change");
  await playground.paste(example("blocked-drain").replace(": 70%", ": 170%"));
  await expect(pictures).toContainText(/Denied with 422.*spec\.minAvailable/);
});

test("of many budgets, those with findings come first, and the others can be searched", async ({
  playground,
  page,
}) => {
  const cards = playground.pictures.getByRole("article");
  const app = (n: number) =>
    example("blocked-drain")
      .replaceAll("web", `web-${n}`)
      .replace(": 70%", n === 29 ? ": 3" : ": 1");
  await playground.open();
  await playground.paste(Array.from({ length: 20 }, (_, n) => app(n + 10)).join("---\n"));
  await expect(cards).toHaveCount(8);
  await expect(cards.first()).toContainText("web-29No room");
  await playground.button("Show more").click();
  await expect(cards).toHaveCount(16);
  await page.getByRole("searchbox").fill("web-28");
  await expect(cards).toContainText(["web-28"]);
});
