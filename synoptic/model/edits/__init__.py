"""Operations on a draft. Each raises EditError, with the reason, rather than do half a job."""
