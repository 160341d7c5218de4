import os
import secrets

import jwt
from fastapi import Depends, HTTPException
from fastapi.security import HTTPBearer

KEY = os.getenv("TOKEN_KEY") or secrets.token_hex(32)
OPTIONS = {"require": ["sub"]}


def current_artist(credentials=Depends(HTTPBearer())):
    try:
        claims = jwt.decode(credentials.credentials, KEY, algorithms=["HS256"], options=OPTIONS)
    except jwt.PyJWTError:
        raise HTTPException(401, "Invalid token")
    return claims["sub"]
