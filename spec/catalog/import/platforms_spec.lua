-- A shopper can buy what the platform would sell, at its price.
local fixture = require "spec.catalog.fixture"
local scratch = require "spec.support.scratch"
local sheets = require "spec.catalog.import.sheets"

local ok = fixture.ok
local import, product, prices, labels = sheets.import, sheets.product, sheets.prices, sheets.labels

local shop
before_each(function() shop = sheets.begin() end)
after_each(fixture.clean_up)

describe("Magento #file", function()
  local HEADER = "sku,product_type,name,product_online,visibility,price,special_price,qty,is_in_stock,"
    .. "configurable_variations,associated_skus,bundle_price_type,bundle_values,additional_attributes\n"
  local PARTS = HEADER .. "A,simple,A,1,Nicht einzeln sichtbar,30,20,0,1,,,,,\nB,simple,B,1,Katalog,25,,9,0,,,,,\n"
    .. 'C,simple,C,2,"Catalogus, Zoeken",5,,1,1,,,,,"color=Red,cost=2.5000,margin=50"\n'

  it("lets is_in_stock decide, reads visibility in any language, and keeps a cost private", function()
    assert.same({ "margin" }, ok(import(PARTS)).ignored_columns)
    assert.same({ true, false }, { product("A").attributes.in_stock, product("B").attributes.in_stock })
    assert.same({ "hidden", "catalog", "visible" },
      { product("A").attributes.visibility, product("B").attributes.visibility, product("C").attributes.visibility })
    assert.same({ { "basic 5.00", "cost 2.50" }, { "color-red" } }, { prices("C"), labels("C", "parameter") })
  end)

  it("prices a bundle by its required choices, and takes its special price as a percentage", function()
    local choices = '"name=X,required=1,sku=A,price=10,default_qty=2,price_type=percent|'
      .. 'name=X,required=1,sku=B,price=50,default_qty=1|name=Y,required=0,sku=C,price=1,default_qty=1"'
    ok(import(PARTS .. ("F,bundle,F,1,4,100,50,0,1,,,fixed,%s,\nD,bundle,D,1,4,,80,0,1,,,dynamic,%s,\n"):format(choices,
      choices)))
    assert.same({ { "basic 120.00", "sale 60.00" }, { "basic 25.00", "sale 20.00" } }, { prices("F"), prices("D") })
    ok(import("sku,special_price\nF,25\nB,10\n"))
    assert.same({ { "basic 120.00", "sale 30.00" }, { "basic 25.00", "sale 10.00" } }, { prices("F"), prices("B") })
  end)

  it("works a bundle's price out anew from what a feed says of it, or of its parts", function()
    local choices = '"name=X,required=1,sku=A,price=10,default_qty=2,price_type=percent|'
      .. 'name=Y,required=1,sku=V,price=5"'
    ok(import(PARTS .. 'V,simple,V,1,1,7,,1,1,,,,,\nW,simple,W,1,1,3,,1,1,,,,,\n'
      .. 'P,configurable,P,1,4,,,0,1,"sku=V,size=S|sku=W,size=M",,,,\nG,grouped,G,1,4,,,0,1,,B=1,,,\n'
      .. ("F,bundle,F,1,4,100,50,0,1,,,fixed,%s,\nD,bundle,D,1,4,,80,0,1,,,dynamic,%s,\n"):format(choices, choices)))
    assert.same({ { "basic 125.00", "sale 62.50" }, { "basic 67.00", "sale 53.60" } }, { prices("F"), prices("D") })
    local commit = sheets.shop:info().commit
    for _, feed in ipairs { "sku,price\nF,100.00\n", "sku,product_type,price,is_in_stock\nF,bundle,100,1\n",
      "sku,product_type,special_price,is_in_stock\nF,bundle,50,1\nD,bundle,80,1\n" } do
      ok(import(feed))
    end
    assert.matches("follow from their parts", sheets.notes(import("sku,price\nD,1\nG,1\n")))
    assert.equal(commit, sheets.shop:info().commit)
    ok(import("sku,price\nF,200\nV,10\n"))
    assert.same({ { "basic 245.00", "sale 122.50" }, { "basic 70.00", "sale 56.00" } }, { prices("F"), prices("D") })
    ok(import("sku,sale price\nF,99\n"))
    ok(import("sku,price\nF,100\n"))
    assert.same({ "basic 125.00", "sale 99.00" }, prices("F"))
    ok(import(HEADER .. "F,simple,F,1,4,40,30,0,1,,,,,\n"))
    assert.same({ "basic 40.00", "sale 30.00" }, prices("F"))
  end)

  it("gives no price to a dynamic bundle with a required option that nothing on sale can fill", function()
    local function bundle(sku, choices)
      return ('%s,bundle,%s,1,4,,80,0,1,,,dynamic,"name=X,required=1,sku=B|%s",\n'):format(sku, sku, choices)
    end
    local imported = ok(import(PARTS .. bundle("UNKNOWN", "name=Y,required=1,sku=Z")
      .. bundle("DISABLED", "name=Y,required=1,sku=C")
      .. bundle("EITHER", "name=Y,required=1,sku=Z|name=Y,required=1,sku=A|name=Y,required=1,sku=C")))
    assert.same({ { code = "UNKNOWN", reason = "no price" }, { code = "DISABLED", reason = "no price" } },
      imported:unsellable())
    assert.same({ {}, {}, { "basic 55.00", "sale 44.00" } },
      { prices("UNKNOWN"), prices("DISABLED"), prices("EITHER") })
    assert.matches("parts that the catalog lacks: Z.", sheets.notes(imported), 1, true)
  end)

  it("prices a group by its cheapest part that is sold, also when a feed changes that", function()
    ok(import(PARTS .. 'G,grouped,G,1,4,,,0,1,,"A=1.0000,B=0.0000,C=1.0000",,,\n'))
    assert.same({ { "basic 25.00", "sale 20.00" }, 3 }, { prices("G"), #product("G").references })
    ok(import("sku,price\nB,15\n"))
    assert.same({ "basic 15.00" }, prices("G"))
  end)

  it("prices groups and bundles anew in each of their currencies when a feed disables a part", function()
    local choices = '"name=X,required=1,sku=A|name=X,required=1,sku=B"'
    local export = PARTS .. ('G,grouped,G,1,4,,,0,1,,"A,B",,,\nD,bundle,D,1,4,,,0,1,,,dynamic,%s,\n'):format(choices)
    ok(import(export .. 'E,grouped,E,1,4,,,0,1,,"A,B",,,\n'))
    assert.same({}, ok(import(export, { currency = "CZK" })):unsellable())
    local function basic(code)
      local amounts = {}
      for _, price in ipairs(product(code).prices) do
        amounts[price.currency] = price.list == "basic" and tonumber(price.with_tax) or amounts[price.currency]
      end
      return amounts
    end
    local function switch(sku, status)
      ok(import(("sku,product_type,product_online,is_in_stock\n%s,simple,%d,1\n"):format(sku, status)))
      return { basic "G", basic "D", basic "E" }
    end
    assert.same({ EUR = 25 }, basic "E")
    assert.same({ { EUR = 30, CZK = 30 }, { EUR = 30, CZK = 30 }, { EUR = 30 } }, switch("B", 2))
    assert.same({ { EUR = 25, CZK = 25 }, { EUR = 25, CZK = 25 }, { EUR = 25 } }, switch("B", 1))
  end)

  it("prices a group without the part that a sync takes away, and only in that market", function()
    local export, sync = PARTS .. 'G,grouped,G,1,4,,,0,1,,"A,B",,,\n', { sync = true, delete_limit = 50 }
    local without_b = export:gsub("\nB,[^\n]*", "")
    ok(import(export))
    ok(import(without_b, sync))
    assert.same({ { "basic 30.00", "sale 20.00" }, 1 }, { prices("G"), #product("G").references })
    ok(import(export))
    ok(import(export, { currency = "CZK" }))
    ok(import(without_b, sync))
    assert.same({ "basic 25.00", "basic 30.00", "sale 20.00", "sale 20.00" }, prices("G"))
    local commit = sheets.shop:info().commit
    ok(import(without_b, sync))
    assert.equal(commit, sheets.shop:info().commit)
  end)

  it("lets a sync delete a group or bundle that the export lacks, though it has their parts", function()
    ok(import(PARTS .. 'G,grouped,G,1,4,,,0,1,,"A,B",,,\nD,bundle,D,1,4,,,0,1,,,dynamic,"name=X,required=1,sku=A",\n'))
    ok(import(PARTS, { sync = true, delete_limit = 50 }))
    assert.same({ "A", "B", "C" }, sheets.codes("product"))

    local group = scratch.write(sheets.path .. ".group.csv", HEADER .. 'G,grouped,G,1,4,,,0,1,,"A,B",,,\n')
    for _, files in ipairs { { sheets.path, group }, { group, sheets.path }, { sheets.path, group } } do
      ok(shop:import(files, { currency = "EUR", sync = true }))
      assert.same({ "A", "B", "C", "G" }, sheets.codes("product"))
    end
  end)

  it("takes no price for a group or bundle from a variant that is disabled", function()
    ok(import(HEADER .. 'V,simple,V,2,1,3,,1,1,,,,,\nW,simple,W,1,1,7,,1,1,,,,,\nG,grouped,G,1,4,,,0,1,,P,,,\n'
      .. 'P,configurable,P,1,4,,,0,1,"sku=V,size=S|sku=W,size=M",,,,\n'
      .. 'D,bundle,D,1,4,,,0,1,,,dynamic,"name=X,required=1,sku=V|name=X,required=1,sku=W",\n'))
    assert.same({ { "basic 7.00" }, { "basic 7.00" } }, { prices("G"), prices("D") })
  end)

  it("sells out the variants of a parent that is out of stock, and reports one without any", function()
    local imported = ok(import(PARTS
      .. 'P,configurable,P,1,4,,,0,1,"sku=A,size=S",,,,\nQ,configurable,Q,1,4,9,,0,1,,,,,\n'))
    assert.same({ { code = "Q", reason = "no variant" } }, imported:unsellable())
    ok(import("sku,is_in_stock\nA,1\nP,0\n"))
    assert.same({ false }, sheets.of_variants("P", "in_stock"))
  end)
end)

describe("WooCommerce #file", function()
  local ROWS = '\nvariable,HAT,Hat,1,,,,Size,"S, M",0,Maker,Cheapco,0\n'
    .. 'variation,HAT-S,Hat S,1,0,"9,50",HAT,Size,S,,,,\n'
    .. "variation,HAT-M,Hat M,0,1,11,HAT,Size,M,,,,\n"

  for _, header in ipairs {
    "Type,SKU,Name,Published,In stock?,Regular price,Parent,Attribute # name,Attribute # value(s),Attribute # visible",
    "Typ,Artikelnummer,Name,Veröffentlicht,Vorrätig?,Regulärer Preis,Übergeordnetes Produkt,Attribut # Name,"
      .. "Attribut # Wert(e),Attribut # Sichtbar",
    "Type,UGS,Nom,Publié,En stock\194\160?,Tarif régulier,Parent,Nom de l’attribut #,Valeur(s) de l’attribut # ,"
      .. "Attribut # visible",
    "Tipo,SKU,Nombre,Publicado,¿En inventario?,Precio normal,Superior,Nombre del atributo #,Valor(es) del atributo #,"
      .. "Atributo visible #",
    "Tipo,COD,Nome,Pubblicato,In stock?,Prezzo di listino,Genitore,Nome dell'attributo #,Valore dell'attributo #,"
      .. "Attributo # visibile",
    "Type,Artikelnummer,Naam,Gepubliceerd,Op voorraad?,Reguliere prijs,Hoofd,Naam eigenschap #,Waarde eigenschap #,"
      .. "Zichtbare eigenschap #",
    "Rodzaj,SKU,Nazwa,Opublikowano,W magazynie?,Cena,Element nadrzędny,Nazwa atrybutu #,Wartości atrybutu #,"
      .. "Atrybut # widoczny",
    "Typ,SKU,Jméno,Publikovaný,Skladem?,Běžná cena,Nadřazené,Název # vlastnosti,Hodnota(y) # vlastnosti,"
      .. "Vlastnost # viditelnost",
  } do
    it("has its headers in the admin's language, and shows only visible attributes: " .. header:sub(1, 24), function()
      local attribute = header:match(",[^,]*#.*")
      assert.same({ "Maker" }, ok(import(header:gsub("#", "1") .. attribute:gsub("#", "2") .. ROWS)).ignored_columns)
      assert.same({ { "basic/1 9.50", "basic/2 11.00" }, { "size-m", "size-s" } },
        { prices("HAT"), labels("HAT", "parameter") })
      assert.same({ { false, true }, { true, false } },
        { sheets.of_variants("HAT", "in_stock"), sheets.of_variants("HAT", "published") })
    end)
  end

  it("has a column of unknown wording told by its place in a full export", function()
    local header = "Typ,SKU,Jméno,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,Běžná cena,v,w,x,y,z,aa,Nadřazené\n"
    ok(import(header .. "simple,CUP,Cup,1,0,visible,,,2030-06-01,2030-06-02,,,0,0,,0,0,,,,,,,4,5,Cups,,,,,,\n"))
    assert.same({ { "basic 5.00", "sale 4.00" }, false, "2030-06-02T23:59:59+02:00" },
      { prices("CUP"), product("CUP").attributes.in_stock, product("CUP").prices[2].validity.to })
  end)

  it("loses no variants to an export that was made without them, unless that is the whole range", function()
    local header = "Type,SKU,Name,In stock?,Regular price,Parent\n"
    ok(import(header .. "variable,HAT,Hat,1,,\nvariation,HAT-S,Hat S,1,5,HAT\n"))
    ok(import(header .. "variable,HAT,Hat,0,,\n"))
    assert.same({ "basic/1 5.00" }, prices("HAT"))
    ok(import(header .. "variable,HAT,Hat,0,,\n", { sync = true }))
    assert.same({ {}, { false } }, { prices("HAT"), sheets.of_variants("HAT", "in_stock") })
  end)
end)

describe("Shopify #file", function()
  it("shows a metafield of the shop's own from the time that it is mapped", function()
    local export = "Handle,Title,Fit (product.metafields.shopify.fit),Origin (product.metafields.custom.origin)\n"
      .. "tee,Tee,slim; long,Peru\n"
    assert.same({ "Origin (product.metafields.custom.origin)" }, ok(import(export)).ignored_columns)
    assert.same({ "fit-long", "fit-slim" }, labels("tee", "parameter"))
    assert.matches("no column or attribute 'Orign'",
      sheets.notes(import(export, { map = { facet = { "Origin", "Orign" } } })))
    ok(import((export:gsub("Peru", "Chile"))))
    assert.same({ "fit-long", "fit-slim", "origin-chile" }, labels("tee", "parameter"))
  end)
end)

describe("Google #file", function()
  it("may repeat an element in XML, nest others, and name its own encoding and currency", function()
    local item = "<item><g:id>%s</g:id><g:item_group_id>G</g:item_group_id><title>Caf\233 %s T-Shirt (%s)</title>"
      .. "<g:shipping><g:price>4.00 CHF</g:price></g:shipping><g:price>20.00 CHF</g:price><g:color>%s</g:color>"
      .. "<g:product_type>Food, Drink</g:product_type><g:product_type>Sale</g:product_type>%s</item>\n"
    local path = fixture.file("feed.xml", { '<?xml version="1.0" encoding="ISO-8859-1"?>',
      '<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>',
      item:format("G-1", "Red", "S", "Red/White", "<g:gtin>111</g:gtin><g:gtin>222</g:gtin>"),
      item:format("G-2", "Blue", "M", "Blue", ""), "</channel></rss>" })
    assert.same({ "shipping" }, ok(shop:import(path)).ignored_columns)
    assert.same({ "Café T-Shirt", "CHF" }, { product("G").attributes.name, product("G").prices[1].currency })
    assert.same({ { "food-drink", "sale" }, { "color-red", "color-white" } },
      { labels("G", "category"), labels("G", "parameter", 1) })
    ok(import("barcode,price\n222,18\n", { currency = "CHF" }))
    assert.same({ { "basic/1 18.00", "basic/2 20.00" }, { "111" } },
      { prices("G"), sheets.of_variants("G", "barcode") })
  end)
end)

describe("names that differ in case, spaces or hyphens #file", function()
  it("are one, spelled as stored, or else the commonest way, or else the first by code point", function()
    ok(import("code,brand,tags\na,fir tree,t-shirt\nb,Fir-Tree,T shirt\nc,fir tree,1-2\nd,FIRTREE,12\n"))
    ok(import("code,brand\ne,Fir-Tree\n"))
    assert.same({ 1, "fir tree", 3, "T shirt" },
      { shop:count("brand"), shop:get("brand", 1).attributes.name, shop:count("tag"),
        shop:get("tag", 1).attributes.name })
  end)
end)
