from sqlalchemy import StaticPool, create_engine, text
from sqlalchemy.orm import Session

engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
with engine.begin() as conn:
    conn.execute(text("CREATE TABLE listing (town TEXT, rent INT, beds INT, door_code TEXT)"))
    conn.execute(text("INSERT INTO listing VALUES ('Leeds', 950, 2, '4410'), ('York', 1200, 3, '9021')"))


def get_session():
    with Session(engine) as session:
        yield session
