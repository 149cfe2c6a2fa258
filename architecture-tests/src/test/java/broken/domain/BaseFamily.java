package broken.domain;

public class BaseFamily {}
