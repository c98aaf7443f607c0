// Runs last: builds the page from its data.

function pageOf({ site, scaling, job }) {
  if (site) return sitePage(site);
  return scaling ? scalingPage(scaling) : jobPage(job);
}

function main() {
  const data = JSON.parse(document.getElementById("data").textContent);

  followTheme();
  followPrinter();
  followPointers();
  fill(document.querySelector("main"), pageOf(data),
    html("footer", {}, `Made by mpiacct ${data.version} at ${data.made}. ` +
      `~ marks an estimate and ${UNKNOWN} an unknown value.`,
      !data.scaling && " Times and bytes are sums over ranks unless stated."));
  fill(document.getElementById("contents"), [...document.querySelectorAll("section")].map((part) =>
    html("a", { href: "#" + part.id }, part.firstChild.textContent)));
  document.title = `${document.querySelector("h1").textContent} – mpiacct`;
}

main();
