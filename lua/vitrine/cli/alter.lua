-- vitrine alter CATALOG TYPE [--rename OLD=NEW] [--drop FIELD] [--widen FIELD=WIDER]
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"
local vitrine = require "vitrine"

local alter = {
  summary = "Rename, drop or widen fields of a type.",
  description = [[
Changes the schema and every entity of a type, in one commit, while the catalog
stays in use. WIDER is decimal, decimal:PLACES or array. The changes are made in
the order in which they are given.]],
  examples = [[
  vitrine alter shop.vitrine product --rename weight=weight_kg --drop legacy_id
  vitrine alter shop.vitrine product --widen doors=decimal:1 --widen ean=array]],
}

local function refuse(usage, text)
  failure.raise_wrong_usage(("%s, and not '%s'"):format(usage, text), "Try 'vitrine alter --help'.")
end

local function add_step(arguments, step)
  arguments.steps = arguments.steps or {}
  table.insert(arguments.steps, step)
end

local function add_rename(arguments, _, text)
  local old, new = text:match("^(.+)=(.+)$")
  add_step(arguments, { "rename_field", old or refuse("--rename takes OLD=NEW", text), new })
end

local function add_drop(arguments, _, text)
  add_step(arguments, { "drop_field", text })
end

local function add_widening(arguments, _, text)
  local name, wider = text:match("^(.+)=(.+)$")
  local places = wider and tonumber(wider:match("^decimal:(%d%d?)$") or "")
  if wider ~= "array" and wider ~= "decimal" and not places then
    refuse("--widen takes FIELD=decimal, FIELD=decimal:PLACES or FIELD=array", text)
  end
  local widening = wider == "array" and { array = true } or { type = "decimal", places = places }
  add_step(arguments, { "widen_field", name, widening })
end

---@param parser table
function alter.declare(parser)
  parser:argument("TYPE", "The type of entities."):target("type")
  parser:option("--rename", "Give a field another name."):argname("OLD=NEW"):count("*"):action(add_rename)
  parser:option("--drop", "Delete a field and its values."):argname("FIELD"):count("*"):action(add_drop)
  parser:option("--widen", "Let an attribute hold more."):argname("FIELD=WIDER"):count("*"):action(add_widening)
end

---@param arguments vitrine.cli.Arguments|{ type: string, steps: table[]? }
function alter.run(arguments)
  local text = require "vitrine.cli.render.text"
  if not arguments.steps then
    failure.raise_wrong_usage("say what to change, with --rename, --drop or --widen", "Try 'vitrine alter --help'.")
  end
  local catalog = failure.check(vitrine.open(arguments.catalog, { create = false, mirror = arguments.mirror }))
  failure.check(catalog:transaction(function(tx)
    for _, step in ipairs(arguments.steps) do
      tx[step[1]](tx, arguments.type, step[2], step[3])
    end
  end))
  output.write(("Made %s to %s.\n"):format(text.count(#arguments.steps, "change"), text.escape(arguments.type)))
end

return alter
