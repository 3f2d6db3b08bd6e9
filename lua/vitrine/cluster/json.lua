-- JSON for the cluster's small documents and replies. Entities and search results are read in C, with exact numbers.
-- It is an instance of its own, as a program may configure the shared one.
---@type { encode: (fun(value: any): string), decode: fun(text: string): any }
return require("cjson.safe").new()
