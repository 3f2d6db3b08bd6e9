-- The work that is done under faults. Cells hold amounts and form a tree. Each transaction moves an amount, moves a
-- subtree, counts itself in the first cell, and adds an entry that says what it did.
local bank = { CELLS = 12, OPENING_BALANCE = 100 }

function bank.opening()
  local number = { type = "integer", filterable = true, sortable = true }
  local records = {
    { schema = "cell", hierarchy = true, attributes = { balance = number, serial = number } },
    { schema = "entry", attributes = { id = { type = "string", unique = true }, serial = number } },
    { schema = "filler", attributes = { load = { type = "string", filterable = true } } },
  }
  for pk = 1, bank.CELLS do
    records[#records + 1] = { type = "cell", pk = pk, attributes = { balance = bank.OPENING_BALANCE, serial = 0 } }
  end
  return records
end

--- A parent always has a lower key, so there are no cycles. Returns the serial.
function bank.transact(tx, id)
  local entry = { id = id, from = math.random(bank.CELLS), to = math.random(bank.CELLS), amount = math.random(50) }
  entry.moved = math.random(2, bank.CELLS)
  entry.parent = math.random(0, entry.moved - 1)
  tx:update("cell", 1, function(cell)
    entry.serial = cell.attributes.serial + 1
    cell.attributes.serial = entry.serial
  end)
  tx:update("cell", entry.from, function(cell) cell.attributes.balance = cell.attributes.balance - entry.amount end)
  tx:update("cell", entry.to, function(cell) cell.attributes.balance = cell.attributes.balance + entry.amount end)
  tx:update("cell", entry.moved, function(cell) cell.parent = entry.parent > 0 and entry.parent or nil end)
  tx:upsert { type = "entry", attributes = entry }
  return entry.serial
end

local function outline(nodes)
  local parts = {}
  for i, node in ipairs(nodes or {}) do
    parts[i] = ("%d*%d(%s)"):format(node.pk, node.count, outline(node.children))
  end
  return table.concat(parts)
end

--- One query that goes through the records, a sort index and the tree. Gives the serial and all that it shows.
function bank.look(shop)
  local page, message = shop:query [[
    query(entities('cell'), orderBy(descending('balance')),
      require(page(1, 100), attributes(), hierarchyStatistics('cell')))]]
  if not page then return nil, message end
  local serial, cells = -1, {}
  for i, cell in ipairs(page.records) do
    serial = cell.pk == 1 and cell.attributes.serial or serial
    cells[i] = ("%d=%d^%d"):format(cell.pk, cell.attributes.balance, cell.parent or 0)
  end
  return serial, table.concat(cells, ",") .. "/" .. outline(page.hierarchy.cell)
end

--- Rewrites all fillers with the same `load`.
function bank.load(shop, id, count, on_record)
  local pk = 0
  return shop:import(function()
    pk = pk + 1
    if on_record then on_record(pk) end
    return pk <= count and { type = "filler", pk = pk, attributes = { load = id } } or nil
  end)
end

--- The one load that all fillers have. Raises if they are torn.
function bank.loaded(shop, count)
  local page = assert(shop:query "query(entities('filler'), require(distinct('load'), attributes()))")
  local stored = assert(shop:count "filler")
  assert(page.total <= 1 and (stored == 0 or stored == count), "an import is torn")
  return page.total == 1 and page.records[1].attributes.load or nil
end

return bank
