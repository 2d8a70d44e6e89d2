// Which preprints became peer-reviewed papers, and where?
MATCH (p:Evidence {evidence_status: 'preprint'})-[s:SAME_WORK_AS]-(r:Evidence {evidence_status: 'peer_reviewed'})
RETURN p.id AS preprint, p.name AS title, r.venue AS venue, r.date AS year, s.basis AS basis
ORDER BY preprint, venue, year, basis
