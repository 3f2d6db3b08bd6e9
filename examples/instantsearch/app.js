// A page of stock widgets. Run `npm install` here and `vitrine serve` anywhere, and open index.html in a browser.
// Only `hosts` differs from a page for Algolia. For another port, open index.html?port=8081.
const port = Number(new URLSearchParams(location.search).get("port") ?? 8080);
const searchClient = window["algoliasearch/lite"].liteClient("vitrine", "any-key", {
  hosts: [{ url: `127.0.0.1:${port}`, protocol: "http", accept: "readWrite" }],
});

const { widgets } = instantsearch;
const titled = (header, widget) => widgets.panel({ templates: { header: () => header }, hidden: (state) => !state.canRefine })(widget);

const hit = (product, { html, components }) => html`
  ${product.image && html`<img src=${product.image} alt="" />`}
  <div>
    <h2>${components.Highlight({ hit: product, attribute: "name" })}</h2>
    <p class="brand">${components.Highlight({ hit: product, attribute: "brand" })}</p>
    <p class="description">${components.Snippet({ hit: product, attribute: "description" })}</p>
  </div>
  <p><b class="price">${product.price.toFixed(2)}</b>${product.in_stock === false && " Sold out"}</p>`;

const search = instantsearch({ indexName: "product", searchClient, future: { preserveSharedStateOnUnmount: true } });
search.addWidgets([
  widgets.configure({ hitsPerPage: 8, attributesToSnippet: ["description:15"] }),
  widgets.searchBox({ container: "#search", placeholder: "Search" }),
  widgets.sortBy({ container: "#sort", items: [
    { value: "product", label: "Most relevant" },
    { value: "product_price_asc", label: "Cheapest" },
    { value: "product_price_desc", label: "Dearest" },
    { value: "product_discount_desc", label: "Biggest discount" },
  ] }),
  titled("Category", widgets.hierarchicalMenu)({
    container: "#categories", attributes: ["categories.lvl0", "categories.lvl1", "categories.lvl2"],
  }),
  titled("Price", widgets.rangeSlider)({ container: "#price", attribute: "price", pips: false }),
  titled("Brand", widgets.refinementList)({ container: "#brand", attribute: "brand", searchable: true }),
  titled("Colour", widgets.refinementList)({ container: "#color", attribute: "options.color" }),
  titled("Size", widgets.refinementList)({ container: "#size", attribute: "options.size" }),
  widgets.toggleRefinement({ container: "#stock", attribute: "in_stock", templates: { labelText: () => "In stock" } }),
  widgets.currentRefinements({ container: "#chips" }),
  widgets.stats({ container: "#stats" }),
  widgets.hits({ container: "#hits", templates: { item: hit } }),
  widgets.pagination({ container: "#pages" }),
]);
search.start();
