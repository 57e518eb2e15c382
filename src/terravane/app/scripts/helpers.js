/** What a form's fields get from the map and from the engine. */

const DRAWN_BOX = /^(\d+), (\d+) to (\d+), (\d+)$/;

/**
 * @param {import("app/session.js").Session} session
 * @param {import("web/viewer.js").Viewer} viewer
 * @param {WorldData} world
 * @param {(error: unknown) => void} failed
 * @returns {import("app/fields.js").Helpers}
 */
export function helpersFor(session, viewer, world, failed) {
  /** @type {Promise<string[]> | undefined} */
  let names;
  return {
    areaNames() {
      // After the answer, which is asked for in this same turn.
      names ??= new Promise((resolve) => setTimeout(resolve))
        .then(() => session.ask({ do: "area_names" }))
        .then(
          ({ reply }) => /** @type {{names: string[]}} */ (reply).names,
          () => [],
        );
      return names;
    },
    async drawArea() {
      const box = await viewer.pickArea();
      return box && `${box[0]}, ${box[1]} to ${box[2] - 1}, ${box[3] - 1}`;
    },
    nameArea(area) {
      const [, left, , right] = DRAWN_BOX.exec(area)?.map(Number) ?? [];
      if (left === undefined) return area[0].toUpperCase() + area.slice(1);
      return `${world.compass[left]} to ${world.compass[right]}`;
    },
    async tapSpot(columnOnly) {
      const tile = await viewer.pickPoint();
      return tile && (columnOnly ? `${tile.x}` : `${tile.x}, ${tile.y}`);
    },
    async addSave(files) {
      const request = { do: "add_save", names: files.map(({ name }) => name) };
      try {
        const { reply } = await session.change(request, "Reading the other save", files);
        return /** @type {{name: string}} */ (reply).name;
      } catch (error) {
        failed(error);
        return null;
      }
    },
  };
}
