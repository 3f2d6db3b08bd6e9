-- The generated shop of one size, with the facts that generate/init.lua gives of it.
local cjson = require "cjson"
local vitrine = require "vitrine"
local generate = require "spec.bench.generate.init"
local report = require "spec.bench.report"
local scratch = require "spec.support.scratch"

local Shop = {}
Shop.__index = Shop

--- Gives a folder that `fill` has filled, in this run or an earlier one. It is made anew when its `sources` change.
local function keep(parent, name, sources, fill)
  local stem = parent .. "/" .. name .. "."
  local folder = stem .. scratch.run("cd spec/bench && cat " .. sources .. " | cksum"):match "%d+"
  if select(2, scratch.run("test -d " .. scratch.quote(folder))) ~= 0 then
    report.progress("making " .. folder)
    scratch.run(("rm -rf -- %s* && mkdir -- %s"):format(scratch.quote(stem), scratch.quote(stem .. "partial")))
    fill(stem .. "partial")
    assert(os.rename(stem .. "partial", folder))
  end
  return folder
end

function Shop.open(bench, products)
  local folder = keep(bench.folder, "shop-" .. products, "generate/init.lua generate/random.lua generate/texts.lua",
    function(new) scratch.write(new .. "/facts.json", cjson.encode(generate.shop(new .. "/shop.jsonl", products))) end)
  local self = cjson.decode(scratch.read(folder .. "/facts.json"))
  self.products, self.folder, self.path = products, folder, folder .. "/shop.jsonl"
  self.store = ("%s/shop-%d.vitrine"):format(bench.temporary, products)
  return setmetatable(self, Shop)
end

--- For what is made from this shop, such as a peer's store.
function Shop:keep(name, sources, fill)
  return keep(self.folder, name, "shop.lua " .. sources, fill)
end

--- The shop in vitrine's file `store`, which each run imports anew. Suites share it, so none may write to it.
function Shop:catalog()
  if not self.opened then
    local catalog = assert(vitrine.open(self.store))
    if not catalog:types()[1] then assert(catalog:import(self.path)) end
    self.opened = catalog
  end
  return self.opened
end

--- Calls `visit` with each entity of a type.
function Shop:each(kind, visit)
  local start = ('{"type":"%s"'):format(kind)
  for line in io.lines(self.path) do
    if line:sub(1, #start) == start then visit(cjson.decode(line)) end
  end
end

--- The target of a product's or a variant's first reference of that name and group.
function Shop.target(holder, name, group)
  for _, reference in ipairs(holder.references) do
    if reference.name == name and reference.group == group then return reference.pk end
  end
end

--- The cents of each variant, or under 0 of a product without any, from the first of the lists that has a price.
function Shop.cents(product, ...)
  local cents = {}
  for _, list in ipairs { ... } do
    for _, price in ipairs(product.prices) do
      local owner = price.inner_record or 0
      cents[owner] = cents[owner] or price.list == list and math.floor(price.with_tax * 100 + 0.5) or nil
    end
  end
  return cents
end

--- The names of a category and those above it, from the root down.
function Shop:trail(category)
  local names = {}
  for depth, pk in ipairs(self.nodes[category].path) do names[depth] = self.nodes[pk].name end
  return names
end

--- What a peer searches: the `details` are the names of the brand and the categories, and the description has no tags.
function Shop:searched(product)
  local codes = {}
  for i, variant in ipairs(product.variants or { product }) do codes[i] = variant.attributes.sku end
  local details = self:trail(Shop.target(product, "category"))
  table.insert(details, self.names.brand[Shop.target(product, "brand")])
  return { name = product.attributes.name, details = table.concat(details, ", "), codes = table.concat(codes, " "),
    description = (product.associated_data.description:gsub("<[^>]*>", " ")) }
end

return Shop
