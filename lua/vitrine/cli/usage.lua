-- Reads the command line, and answers the options that describe the command itself.
local argparse = require "argparse"
local vitrine = require "vitrine"
local failure = require "vitrine.cli.failure"
local output = require "vitrine.cli.output"

local usage = {}

---@class vitrine.cli.Command
---@field summary string one line for the list of commands
---@field description string
---@field examples string
---@field can_attach? boolean
---@field has_own_mirror? boolean
---@field declare? fun(parser: table) adds what follows CATALOG to an argparse command
---@field run fun(arguments: table): integer? gives the exit status, 0 if none

local COMMANDS = {
  "import", "serve", "query", "search", "explain", "export", "info", "alter", "drop", "run", "check", "backup",
  "upgrade", "follow",
}

local DESCRIPTION = [[
A catalog engine for web shops. A catalog is one file, or a URL on Elasticsearch
or OpenSearch: fill it from JSON Lines or CSV, then ask one evitaQL query for a
whole category page. Credentials come from VITRINE_USERNAME and
VITRINE_PASSWORD, or VITRINE_API_KEY; certificates from VITRINE_CA_FILE.
With VITRINE_AWS_REGION, requests are signed with AWS_ACCESS_KEY_ID,
AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN.]]

local EXAMPLES = [[
  vitrine import shop.vitrine examples/shop/catalog.jsonl
  vitrine serve shop.vitrine
  vitrine query shop.vitrine "query(entities('brand'), require(attributes()))"
  vitrine query shop.vitrine "$(cat examples/shop/category-page.evitaql)"

'vitrine COMMAND --help' tells more about a command.]]

---@param name string
---@return vitrine.cli.Command
local function command_named(name)
  return (require("vitrine.cli." .. name))
end

local function finish_with(text)
  output.lines { text }
  output.flush()
  os.exit(0)
end

local function describe(parser, description, examples)
  parser:description(description):epilog("Examples:\n" .. examples)
  -- argparse's own action would not notice a failed write.
  parser:add_help { description = "Show this help.", action = function() finish_with(parser:get_help()) end }
end

local function build_parser()
  local parser, subparsers = argparse("vitrine"):command_target("command"), {}
  parser:usage_max_width(80):help_max_width(80):help_usage_margin(2):help_description_margin(16)
  describe(parser, DESCRIPTION, EXAMPLES)
  parser:flag("--version", "Show the version."):action(function() finish_with("vitrine " .. vitrine._VERSION) end)
  parser:option("--completion", "Print a completion script for that shell."):choices { "bash", "zsh", "fish" }
    :action(function(_, _, shell) finish_with(parser["get_" .. shell .. "_complete"](parser)) end)
  parser:flag("--manual", "Print the manual page, in roff."):action(function()
    finish_with(require "vitrine.cli.manual"(parser, subparsers, COMMANDS, vitrine._VERSION))
  end)
  for _, name in ipairs(COMMANDS) do
    local command = command_named(name)
    local subparser = parser:command(name):summary(command.summary):target("is_" .. name)
    subparsers[name] = subparser
    describe(subparser, command.description, command.examples)
    subparser:argument("CATALOG", "The path or URL of the catalog."):target("catalog")
    local mirror = not command.has_own_mirror
      and subparser:option("--mirror", "With a URL: read from this local copy."):argname("PATH")
    if command.can_attach then
      subparser:mutex(mirror, subparser:flag("--attach", "CATALOG is a cluster's URL; its indexes are the types."))
    end
    if command.declare then
      command.declare(subparser)
    end
  end
  function parser.error(at_fault, message)
    local name = at_fault == parser and "vitrine" or "vitrine " .. at_fault._name
    failure.raise_wrong_usage(message, ("%s\nTry '%s --help'."):format(at_fault:get_usage(), name))
  end
  return parser
end

--- Sets aside the words after `run CATALOG SCRIPT`, which belong to the script even if they look like options.
---@param words string[]
---@return string[] ours
---@return string[] scripts
local function split(words)
  local ours, scripts, operands, options_ended = {}, {}, {}, false
  for i, word in ipairs(words) do
    if operands[1] == "run" and #operands == 3 then
      scripts[#scripts + 1] = word
    else
      ours[#ours + 1] = word
      if options_ended or not (word:find("^%-.") or words[i - 1] == "--mirror") then
        operands[#operands + 1] = word
      end
      options_ended = options_ended or word == "--"
    end
  end
  return ours, scripts
end

---@param words string[]
---@return vitrine.cli.Command
---@return table arguments
function usage.parse(words)
  if words[1] == "help" then
    words = words[2] and { words[2], "--help" } or { "--help" }
  end
  local ours, scripts = split(words)
  local arguments = build_parser():parse(ours)
  arguments.script_arguments = scripts
  return command_named(arguments.command), arguments
end

return usage
