// Run this first: the parameters of the other queries
:param {disease: 'type 2 diabetes mellitus', other: 'obesity', gene: 'FTO', code: 'ICD10CM:E11.9', text: 'diabet*'}
