// Sorts each table.sorted by its buttons, and finds students. The address keeps both, so that Back returns to them.
(() => {
  const state = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  const collator = new Intl.Collator(undefined, {numeric: true});
  const keep = (name, value) => {
    value ? state.set(name, value) : state.delete(name);
    history.replaceState(null, "", `#${state}`);
  };

  document.querySelectorAll("table.sorted").forEach((table, number) => {
    const body = table.tBodies[0], rows = [...body.rows], heads = [...table.tHead.rows[0].cells];
    const sort = (column, order) => {
      const sign = order === "ascending" ? 1 : -1, numeric = heads[column].classList.contains("n");
      heads.forEach(head => head.removeAttribute("aria-sort"));
      heads[column].setAttribute("aria-sort", order);
      const keyed = rows.map(row => {
        const text = row.cells[column].dataset.key ?? row.cells[column].textContent, key = numeric ? parseFloat(text) : text;
        return {row, key, blank: numeric ? Number.isNaN(key) : !text};
      });
      // Blanks come last whichever way it is sorted.
      keyed.sort((a, b) => a.blank || b.blank ? a.blank - b.blank : sign * (numeric ? a.key - b.key : collator.compare(a.key, b.key)));
      body.replaceChildren();
      keyed.forEach(({row}) => body.append(row));
    };
    heads.forEach((head, column) => head.querySelector("button") && head.addEventListener("click", () => {
      const order = head.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
      sort(column, order);
      keep(`sort${number}`, `${column}-${order}`);
    }));
    const [column, order] = (state.get(`sort${number}`) ?? "").split("-");
    if (heads[column] && order) sort(+column, order);
  });

  const find = document.querySelector("#find");
  if (!find) return;
  const PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"};
  const plain = text => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[øłđßæœı’]/g, letter => PLAIN[letter]);
  const rows = [...document.querySelectorAll("#students tbody tr")].map(row => [row, plain([...row.cells].map(cell => cell.textContent).join(" "))]);
  const filter = () => {
    const words = plain(find.value).split(/[\s,]+/);
    rows.forEach(([row, text]) => row.hidden = !words.every(word => text.includes(word)));
  };
  find.value = state.get("find") ?? "";
  filter();
  find.addEventListener("input", () => { filter(); keep("find", find.value); });
})();
