PRAGMA temp.page_count
