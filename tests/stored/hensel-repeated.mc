[M2] (hashlife)
#R B2/S12
#G 2
#C hashlife checkpoint 1 17a27cc3ed6cf7eeaae7b57d8c88bd6ac5103cbb 0ec5ae2f2a8e47d31292493f650673bc7a1606e4
#C hashlife answer 37db2c962394760f21ba70fd0f3f5166 1 6 0 -1 2 3
#C hashlife answer 0ec5ae2f2a8e47d31292493f650673bc 2 8 -1 -2 4 5
$$$$$$.......*$
4 0 0 0 1
$$$$$**$..*$
4 0 0 3 0
.......*$
4 0 5 0 0
..*$**$
4 7 0 0 0
5 2 4 6 8
