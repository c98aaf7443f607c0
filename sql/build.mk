$(eval $(call embed,sql_files,sql,$(sort $(shell find sql -name '*.sql'))))
