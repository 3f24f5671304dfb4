-- For Neovim 0.11 or later. Copy this to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { oath = "oath", proof = "oath" } })
vim.lsp.config("oath", { cmd = { "oath", "lsp" }, filetypes = { "oath" }, root_markers = { ".git" } })
vim.lsp.enable("oath")
