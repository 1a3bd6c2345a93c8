CREATE INDEX IF NOT EXISTS FOR (node:`<label>`) ON (node.`<property>`)
