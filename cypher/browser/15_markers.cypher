// Each lab-marker study's top measurements by PR. Without a study, one empty row
OPTIONAL MATCH (study:PsevResult {type: 'MarkerStudy'})-[marker:MARKER WHERE marker.rank <= 10]->(measurement)
RETURN study.name AS study, marker.rank AS rank, measurement.name AS measurement, marker.score AS pr,
  marker.pr_by_chance AS by_chance, marker.p_adjusted AS p_adjusted, marker.sr AS sr
ORDER BY study, rank
