exports.remove = (db, ids) => db.prepare("DELETE FROM tasks WHERE id IN (" + ids.map(() => "?").join(",") + ")").run(...ids);
