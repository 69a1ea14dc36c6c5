"""The .xlsx file. XlsxWriter makes everything but the cells, which are streamed into its package."""
