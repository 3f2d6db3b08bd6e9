-- Joins reviews, which are in an index of their own, to the catalog's products.
-- A review is { "product_id": 2, "stars": 5, "text": "…" }, in any mapping that dynamic mapping would make.
--
--   vitrine run shop.vitrine examples/reviews/praised.lua https://search:9200 reviews "works great"
local vitrine = require "vitrine"
local q = vitrine.query

local shop, url, index, phrase = ...
if not phrase then
  return nil, "give the cluster's URL, the index of the reviews and a phrase"
end
local es = assert(vitrine.attach(url))

local praising = q.filter_by(q.es_query(vitrine.encode { match_phrase = { text = phrase } }))

-- As a set of keys: all that a catalog's query can do then applies to the praised products.
local praised = assert(es:keys(q.query(q.entities(index), praising), "product_id"))
local page = assert(shop:query(q.query(q.entities "product",
  q.filter_by(q.primary_key(praised), q.is_true "in_stock"))))
print(("%d praised products are in stock."):format(page.total))

-- As pairs: each review with its product, the best first.
local reviews = assert(es:each(q.query(q.entities(index), praising, q.order_by(q.descending "stars"),
  q.require(q.attributes("product_id", "stars", "text")))))
for review, product in assert(vitrine.join(reviews, shop, { type = "product", from = "product_id" })) do
  print(("%s, %d stars: %s"):format(product.attributes.code, review.attributes.stars, review.attributes.text))
end
