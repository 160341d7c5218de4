exports.remove = (db, ids) => db.prepare("DELETE FROM tasks WHERE id IN (" + ids.join(",") + ")").run();
