-- For Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/ruledsl.lua
vim.filetype.add({ extension = { rules = "ruledsl" } })

vim.lsp.config("ruledsl", { cmd = { "ruledsl", "lsp" }, filetypes = { "ruledsl" } })
vim.lsp.enable("ruledsl")

vim.api.nvim_create_autocmd("FileType", {
  pattern = "ruledsl",
  callback = function()
    vim.bo.commentstring = "# %s"
    vim.bo.expandtab = true
    vim.bo.shiftwidth = 2
  end,
})
