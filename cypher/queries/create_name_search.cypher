CREATE FULLTEXT INDEX names IF NOT EXISTS FOR (node:`<labels>`) ON EACH [node.name]
