// Brings to life the static figure that paradigm_explorer.py writes. Words only ever enter the
// page as textContent.
for (const root of document.querySelectorAll(".paradigm-explorer:not(.is-live)")) {
  const part = (name, within = root) => within.querySelector(`.pe-${name}`);
  if (!part("values")) continue;
  const sentences = JSON.parse(part("values").textContent);
  const [menu, slider] = [part("sentence"), part("coverage")];
  const number = (value) => value.toLocaleString("en-GB");
  let position = 0;

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  const draw = () => {
    const level = (slider.value - slider.min) / slider.step;
    part("level").textContent = `${slider.value}%`;
    root.querySelectorAll(".pe-word").forEach((button, i) => {
      button.setAttribute("aria-pressed", i === position);
    });
    root.querySelectorAll(".pe-model").forEach((panel, model) => {
      const { best, rank, sizes, last } = sentences[menu.selectedIndex].slots[position][model];
      const size = sizes[level];
      const items = best.map(([word, percent], i) => {
        const item = element(
          "li",
          { className: i < size ? "pe-in" : "pe-out" },
          element("span", { textContent: word }),
          element("span", { textContent: `${percent}%` }),
        );
        item.style.setProperty("--share", `${percent}%`);
        return item;
      });
      const own = rank
        ? `${rank <= size ? "Has" : "Misses"} the hidden word (rank ${number(rank)})`
        : "Does not know the hidden word";
      panel.querySelector("ol").replaceChildren(...items);
      part("size", panel).textContent = `${number(size)} word${size === 1 ? "" : "s"}`;
      part("own", panel).textContent = own;
      part("last", panel).textContent = last[level] && `Ends with: ${last[level]}`;
    });
  };

  const openSentence = () => {
    const { words, start } = sentences[menu.selectedIndex];
    const buttons = words.map((word, i) => {
      const onclick = () => {
        position = i;
        draw();
      };
      return element("button", { type: "button", className: "pe-word", textContent: word, onclick });
    });
    part("words").replaceChildren(...buttons);
    position = start;
    draw();
  };

  menu.addEventListener("change", openSentence);
  slider.addEventListener("input", draw);
  // The site turns pages with the arrow keys, and a notebook moves between cells with them.
  root.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow")) event.stopPropagation();
  });
  menu.disabled = slider.disabled = false;
  root.classList.add("is-live");
  openSentence();
}
