-- The manual page, in roff, from what the argument parser knows of the commands.

--- To roff a backslash is an escape, a leading dot or apostrophe a request, and a hyphen a dash.
---@param text string
---@return string
local function escaped(text)
  return (("\n" .. text):gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("\n([.'])", "\n\\&%1"):sub(2))
end

--- The texts of the help are laid out already.
---@param text string
---@return string
local function as_it_is(text)
  return ".nf\n" .. escaped(text) .. "\n.fi\n"
end

---@param parser table an argparse parser, whose commands are `commands`
---@param commands table<string, table>
---@param names string[] of those, in order
---@param version string
---@return string
return function(parser, commands, names, version)
  local parts = {
    ('.TH VITRINE 1 "" "vitrine %s"\n'):format(escaped(version)),
    ".SH NAME\nvitrine \\- a catalog engine for web shops\n",
    ".SH DESCRIPTION\n", as_it_is(parser:get_help()), ".SH COMMANDS\n",
  }
  for _, name in ipairs(names) do
    parts[#parts + 1] = (".SS vitrine %s\n"):format(name) .. as_it_is(commands[name]:get_help())
  end
  return table.concat(parts)
end
