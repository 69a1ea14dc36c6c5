"""The Local Outlier Factor, with workbooks in which every step is a live formula."""
