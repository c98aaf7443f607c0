-- Once restored, a copy gives its ids to other jobs than the original did, so it is another source.
UPDATE site_state SET identity = lower(hex(randomblob(16)));
