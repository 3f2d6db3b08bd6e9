-- The keys and versions that a catalog would give out next, which show what it remembers of deleted entities.
-- Each release has run this on the catalogs that it kept. It commits nothing.
return function(shop)
  local numbers, undo = {}, {}
  local types = assert(shop:types())
  local _, problem = pcall(shop.transaction, shop, function(tx)
    for _, name in ipairs(types) do
      local generated, pk = pcall(tx.upsert, tx, { type = name })
      numbers[name] = { key = generated and pk or false, versions = {} }
      for key = 1, 100 do
        tx:upsert { type = name, pk = key }
        numbers[name].versions[key] = tx:get(name, key).version
      end
    end
    error(undo)
  end)
  assert(problem == undo, problem)
  return numbers
end
