// A slider on the site only chooses among frames that were drawn when the site was built.

const AHEAD = 3; // how many steps of each control are fetched before they are needed

function connect(form) {
  const frames = JSON.parse(form.dataset.frames); // [file, alt text]; the last dial runs fastest
  const picture = form.querySelector("img");
  const fetched = new Map();
  const dials = [...form.querySelectorAll(".dial")].map((element) => ({
    options: JSON.parse(element.dataset.options),
    input: form.elements[element.querySelector("input").name], // a range, or a list of radios
    output: element.querySelector("output"),
  }));

  const positions = () => dials.map((dial) => Number(dial.input.value));
  const frameAt = (places) =>
    frames[places.reduce((index, place, d) => index * dials[d].options.length + place, 0)];

  function fetchNeighbors() {
    const here = positions();
    for (const [d, dial] of dials.entries()) {
      for (const place of dial.options.keys()) {
        if (Math.abs(place - here[d]) > AHEAD) continue;
        const [file] = frameAt(here.with(d, place));
        if (fetched.has(file)) continue;
        fetched.set(file, Object.assign(new Image(), { src: form.dataset.folder + file }));
      }
    }
  }

  function show() {
    const [file, alt] = frameAt(positions());
    Object.assign(picture, { src: form.dataset.folder + file, alt });
    for (const { options, input, output } of dials.filter((dial) => dial.output)) {
      output.value = input.ariaValueText = options[input.value];
    }
    fetchNeighbors();
  }

  form.addEventListener("input", show);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of form.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      button.parentElement.querySelector("input").valueAsNumber += Number(button.value);
      show();
    });
  }
  const whenNear = ([entry]) => entry.isIntersecting && fetchNeighbors();
  new IntersectionObserver(whenNear, { rootMargin: "600px" }).observe(form);
}

document.querySelectorAll("form.slider").forEach(connect);
