[M2] (hashlife)
#R LifeSuper
#G 2
#C hashlife checkpoint 1 2571695b7dfac786ac55f66ed7bd3886175b056d 3d13e61f6b67bf75573dabec6445f5ef6d9b560d
#C hashlife answer 3d13e61f6b67bf75573dabec6445f5ef 1 2 0 0 2 1
#C hashlife answer 3d13e61f6b67bf75573dabec6445f5ef 2 2 0 0 2 1
1 0 0 6 8
2 0 0 1 0
3 0 0 2 0
4 0 0 3 0
5 0 4 0 0
