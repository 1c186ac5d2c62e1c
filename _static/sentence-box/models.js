// Loads a model that bookbuild/sentence_box.py has packed, and asks it for paradigms. Each runs in
// a worker, made from the text of its functions: under file://, none can be made from a file.
(() => {
  "use strict";
  const book = (globalThis.paradigmlib ??= {});
  const FOLDER = "_static/sentence-box/models";

  // The worker. It cuts a paradigm as `ConformalSets.paradigm` does, by the library's own figures.
  function serve(open) {
    const RUNNERS_UP = 5;
    const VOTERS = 100; // on the class of a member, as in WordClasses.likeliest
    let rules, columns, read, last;

    function unpack(parts) {
      const bytes = parts.map(atob).map((text) => {
        const part = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) part[i] = text.charCodeAt(i);
        return part;
      });
      const stream = new Blob(bytes).stream().pipeThrough(new DecompressionStream("gzip"));
      return new Response(stream).blob();
    }

    async function start(files) {
      for (const name in files) files[name] = await unpack(files[name]);
      rules = JSON.parse(await files["rules.json"].text());
      columns = new Map(rules.words.map((word, column) => [word, column]).slice(1));
      read = await open(files, columns);
    }

    // What does not depend on the coverage, so that the slider alone does not run the model.
    async function rank(query) {
      const { p, ...rest } = await read(query);
      const all = [...columns.values()].sort((a, b) => p[b] - p[a]);
      const order = all.filter((column) => rules.bands[column] >= 0);
      const byClass = (words, weigh) => {
        const sums = rules.classes.map(() => 0);
        for (const column of words) {
          const total = rules.uses[column].reduce((sum, [, n]) => sum + n, 0);
          for (const [i, n] of rules.uses[column]) sums[i] += (weigh(p[column]) * n) / total;
        }
        return sums;
      };
      const mass = byClass(rules.uses.keys(), (v) => v);
      const total = mass.reduce((sum, v) => sum + v);
      const votes = byClass(all.slice(0, VOTERS), (v) => v ** 0.25).map((v) => Math.max(v, 1e-30) ** 3);
      return { p, order, votes, mass: mass.map((v) => v / total), ...rest };
    }

    async function ask({ query, coverage, hidden }) {
      const key = JSON.stringify(query);
      if (last?.key !== key) last = { key, ...(await rank(query)) };
      const { p, order, votes, mass, added, unknown } = last;
      const { words, bands, uses, classes } = rules;
      const level = rules.levels[coverage];
      const best = order.find((column) => /[\p{L}\p{N}]/u.test(words[column]));
      const inside = (column) => column === best || p[column] >= level.cutoffs[bands[column]];

      const groups = new Map();
      for (const column of order.filter(inside)) {
        const [likeliest] = uses[column].toSorted(([i, m], [j, n]) => n * votes[j] - m * votes[i]);
        const name = likeliest ? classes[likeliest[0]] : "unclassified";
        if (!groups.has(name)) groups.set(name, { name, probability: 0, members: [] });
        groups.get(name).members.push([words[column], p[column]]);
        groups.get(name).probability += p[column];
      }
      const needed = Math.min(level.class, Math.max(...mass));
      const fitting = [...mass.keys()].filter((i) => mass[i] >= needed);
      const outside = order.filter((column) => !inside(column)).slice(0, RUNNERS_UP);
      return {
        groups: [...groups.values()].sort((a, b) => b.probability - a.probability),
        fitting: fitting.sort((i, j) => mass[j] - mass[i]).map((i) => classes[i]),
        outside: outside.map((column) => words[column]),
        holds: columns.has(hidden) ? inside(columns.get(hidden)) : null,
        promise: level.promise,
        added,
        unknown,
      };
    }

    let queue = Promise.resolve();
    onmessage = ({ data, ports: [port] }) => {
      queue = queue
        .then(() => (rules ? ask(data) : start(data)))
        .then(
          (result) => port.postMessage({ result }),
          (error) => port.postMessage({ error: error?.message ?? String(error) }),
        );
    };
  }

  async function fetchParts(name, onProgress) {
    if (!book.packed) await book.loadScript(`${FOLDER}/index.js`);
    const files = Object.entries(book.packed[name]);
    const parts = files.flatMap(([, some]) => some);
    let done = 0;
    book.parts ??= {};
    await Promise.all(
      parts.map(async (part) => {
        await book.loadScript(`${FOLDER}/${part}.js`);
        onProgress(++done / parts.length);
      }),
    );
    const texts = files.map(([file, some]) => [file, some.map((part) => book.parts[part])]);
    for (const part of parts) delete book.parts[part];
    return Object.fromEntries(texts);
  }

  // Resolves to a function of a sentence with one blank, a coverage in percent and a hidden word.
  book.loadModel = async (name, onProgress = () => {}) => {
    const files = await fetchParts(name, onProgress);
    const open = name === "albert" ? book.openAlbert : book.openBundled;
    const script = new Blob([`(${serve})(${open});`], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(script));
    const stopped = new Promise((resolve) => {
      worker.onerror = (event) => resolve({ error: event.message ?? "its worker did not start" });
    });

    async function call(message) {
      const { port1, port2 } = new MessageChannel();
      const reply = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
      worker.postMessage(message, [port2]);
      const { result, error } = await Promise.race([reply, stopped]);
      if (error === undefined) return result;
      worker.terminate();
      throw new Error(error);
    }

    await call(files);
    return (text, coverage, hidden = "") => call({ query: book.query(text), coverage, hidden });
  };
})();
